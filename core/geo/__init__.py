"""Maps: layers, the ArcGIS client and geocoding."""
