"""Write a gold standard or a run in another format. What that format cannot hold is counted and named."""

import argparse
import sys
from pathlib import Path

from annotator.commands.main import tell
from benchmark.formats.pooled import Layer
from benchmark.formats.reading import name_of, read_links
from benchmark.formats.writing import FORMATS, write_links
from benchmark.releases.imported import fit_to_gold
from benchmark.scoring.alignment import LinkSet
from linkers.errors import BadFile, UserError
from linkers.links import LinkedSpeech
from linkers.readers.misplaced import SKIP_MISPLACED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pooled = " and ".join(name for name, format in FORMATS.items() if format.is_pooled)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=f"in any format; {pooled} take several")
    parser.add_argument("--to", type=str.lower, choices=FORMATS, required=True)
    parser.add_argument("--gold", action="store_true", help="the first file is a gold standard, not a run")
    parser.add_argument("--text", type=Path, metavar="GOLD", help="take the texts from this gold standard")
    parser.add_argument("--skip-misplaced", action="store_true", help=SKIP_MISPLACED)
    parser.add_argument("--out", type=Path, metavar="FILE", help="a new file (default: standard output)")


def run(args: argparse.Namespace) -> None:
    format = FORMATS[args.to]
    if len(args.files) > 1 and not format.is_pooled:
        raise UserError(f"A file of {format.title} holds one gold standard or one run. Convert them one at a time.")
    if args.out and args.out.exists():
        raise BadFile(args.out, "this file exists already; name a new one")
    texts = read_links(args.text, gold=True, skip_misplaced=True) if args.text else None
    layers: list[Layer] = []
    for path in args.files:
        is_gold = args.gold and not layers
        speeches: list[LinkedSpeech] = read_links(path, gold=is_gold, tell=tell, skip_misplaced=args.skip_misplaced)
        if reference := layers[0].speeches if layers else texts:
            speeches = fit_to_gold(LinkSet(path.stem, str(path), speeches), reference, tell, compares_entities=False)
        if not speeches:
            raise BadFile(path, "it holds no speeches")
        layers.append(Layer(name_of(str(path)), speeches, is_gold))
    content, lost = write_links(layers, format)
    if args.out:
        _write_new(args.out, content)
    else:
        sys.stdout.buffer.write(content)
    if lost:
        tell(f"{format.title} cannot hold: {lost}")


def _write_new(path: Path, content: bytes) -> None:
    """Never overwrite a file, and never leave half of one."""
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()
        raise
