"""ParlaMint's TEI: sittings, and the corpus roots and lists that say who speaks in them."""
