"""Names are compared without their accents, in one way everywhere."""

import pytest

from benchmark.parts import Form, form_of
from linkers.readers.proceedings.akomantoso import _words
from linkers.register.names import words


@pytest.mark.parametrize(
    ("name", "plain"),
    [("Støre", "Store"), ("Łukasik", "Lukasik"), ("Đurić", "Duric"), ("Yılmaz", "YILMAZ"), ("Sæther", "Saether")],
)
def test_a_name_without_its_accents_is_the_same_name(name, plain):
    assert form_of(f"Mr {plain}", f"Jonas {name}") is form_of(f"Mr {name}", f"Jonas {plain}") is Form.NAME
    assert form_of("the Minister", f"Jonas {name}") is Form.OFFICE
    assert words(name) == words(plain) == (plain.lower(),)
    assert _words(name) == _words(plain) == {plain.lower()}
