"""Named Forest Service projects, kept from first sketch to decision."""
