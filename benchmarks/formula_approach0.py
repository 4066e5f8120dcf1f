"""Approach0's structure search on the formulas and topics of formula_arqmath.py, with its default settings.

pip install pya0 ir_measures    # in an environment of its own
python benchmarks/formula_approach0.py FOLDER [--official]
"""

import json
import tempfile

import pya0
from formula_arqmath import Ranker, evaluate


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def index(formulas: dict[str, str]) -> Ranker:
            written = pya0.index_open(folder, option="w")
            writer = pya0.index_writer(written)
            for formula, tex in formulas.items():
                pya0.writer_add_doc(writer, content=f"[imath]{tex}[/imath]", url=formula)
            pya0.writer_maintain(writer, force=True)
            pya0.writer_flush(writer)
            pya0.writer_close(writer)
            pya0.index_close(written)
            opened = pya0.index_open(folder, option="r")

            def rank(tex: str, count: int) -> list[str]:
                reply = json.loads(pya0.search(opened, [{"str": tex, "type": "tex"}], topk=count))
                return [hit["field_url"] for hit in reply.get("hits", ())]

            return rank

        evaluate(index, __doc__)


if __name__ == "__main__":
    main()
