from linkers.debate import GOVERNMENT_ROLES


def government(register, day):
    """Each post that is held on a day, with its holder."""
    held = ((record, term) for record in register.records for term in record.terms_on(day))
    return [(record, term) for record, term in held if term.role in GOVERNMENT_ROLES]
