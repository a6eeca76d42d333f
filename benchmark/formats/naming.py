from benchmark.formats.reading import name_of

__all__ = ["name_of"]
