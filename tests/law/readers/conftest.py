import pytest

from core.law.readers import read_document


def shown(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td <{text.encode().hex()}> Tj ET"


def pdf_bytes(pages, trailer=""):
    """A page is a list of (x, y, text), (x, y, text, size), or raw drawing operators."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        drawn = "\n".join(item if isinstance(item, str) else shown(*item) for item in page)
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body, offsets = ["%PDF-1.4\n"], [9]
    for number, content in enumerate(objects, 1):
        body.append(f"{number} 0 obj\n{content}\nendobj\n")
        offsets.append(offsets[-1] + len(body[-1]))
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets[:-1])
    return (
        f"{''.join(body)}xref\n0 {len(offsets)}\n0000000000 65535 f \n{table}trailer\n"
        f"<</Size {len(offsets)}/Root 1 0 R{trailer}>>\nstartxref\n{offsets[-1]}\n%%EOF"
    ).encode()


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or (for a list) PDF pages to a file, and gives its path."""

    def write(name, content, trailer=""):
        if isinstance(content, list):
            content = pdf_bytes(content, trailer)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def pack(shared):
    """Every document of the data pack, by path."""
    patterns = ("milwaukee/code/*.pdf", "nepa/law/*/*", "nepa/ecfr_samples/*")
    return {path: read_document(path) for each in patterns for path in sorted(shared.glob(each))}
