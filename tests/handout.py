"""A real PDF of the samples, and the addresses of its first formula."""

from search.formulas.keys import formula_key
from search.ingest.samples import FOLDER

HANDOUT = (FOLDER / "notes" / "mechanics-handout.pdf").read_bytes()
KINETIC_TEX = r"K = \frac{1}{2} m v^2"
KINETIC_PAGE = f"/formulas/{formula_key(KINETIC_TEX)}/"
