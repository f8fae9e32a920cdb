"""metaframe predict"""

import argparse
import sys
from pathlib import Path

from metaframe.cli.data_options import add_data_options, read_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run_dir", type=Path, metavar="RUN_DIR", help="the folder of a select run")
    parser.add_argument("data", metavar="DATA", help="new samples, on the training data's scale")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="write the CSV to this new file instead of printing it"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--any-scale", action="store_true", help="predict even where the values look differently scaled"
    )
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    from metaframe.data.reading import read_samples
    from metaframe.errors import MetaframeError
    from metaframe.results.files import as_csv, as_json, write_atomically
    from metaframe.results.model import SavedModel

    if args.out and args.out.exists():
        raise MetaframeError(f"{args.out} exists already; give --out a new name.")
    model = SavedModel.load(args.run_dir)
    data = read_samples(args.data, list(dict.fromkeys([*model.genes, *model.reference.genes])), **read_options(args))
    try:
        table = model.predict(data.X, check_scale=not args.any_scale)
    except MetaframeError as error:
        raise MetaframeError(f"{args.data}: {error}") from None

    notes = [*data.notes, *table.attrs["notes"]]
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)

    rows = list(table.itertuples())
    text = as_csv(["sample", *table.columns], rows)
    if args.out:
        write_atomically(args.out, text)
    if args.json:
        predictions = [
            {"sample": name, "predicted": predicted, "probabilities": dict(zip(model.classes, chances, strict=True))}
            for name, predicted, *chances in rows
        ]
        print(as_json({"genes": model.genes, "predictions": predictions, "notes": notes}), end="")
    elif not args.out:
        print(text, end="")
    return 0
