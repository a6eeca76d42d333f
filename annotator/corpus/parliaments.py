from annotator.corpus.registers import part_of, registers_of

__all__ = ["part_of", "registers_of"]
