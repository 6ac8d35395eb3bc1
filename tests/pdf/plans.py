"""A two-page plan small enough that any damage lands on something that matters."""

from pypdf.generic import DecodedStreamObject, NameObject

from tests.pdf import samples


def _plan(password=None):
    writer, lines = samples.blank(2), DecodedStreamObject()
    lines.set_data(b"q 1 0 0 1 10 10 cm 0 0 m 100 100 l S BT (Silt fence) Tj ET Q")
    for page in writer.pages:
        page[NameObject("/Contents")] = writer._add_object(lines)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    return samples.saved(writer).read()


PLAN, LOCKED = _plan(), _plan("secret")
