"""Every rewrite, in the order in which `golf minify` tries them."""

import importlib

from .rewrite import REGISTERED

# Topics that delete or expose code go before those that tangle it.
TOPICS = (
    "cleanup.unused", "cleanup.annotations", "cleanup.implied", "functions.inlining", "functions.definitions",
    "functions.opening",
    "functions.classes", "variables.inlining", "variables.assignments", "text.formatting", "text.output",
    "text.input", "numbers.constants", "branches.comparisons", "branches.choices", "data.sequences",
    "branches.jumps", "branches.merging", "loops.shapes", "loops.comprehensions", "loops.counting",
    "variables.aliases", "branches.flags", "data.calls", "data.containers", "branches.conditions",
    "numbers.arithmetic", "library.imports", "library.replacements", "library.routines",
    "loops.grids", "loops.cells", "loops.turning", "loops.repeats", "loops.depths", "text.regexes",
    "branches.products", "variables.counters", "data.idioms",
    "text.dictionary", "mutations.statements", "mutations.expressions",
)  # fmt: skip
_MODULES = [importlib.import_module(f"{__package__}.{topic}").__name__ for topic in TOPICS]
CATALOGUE = sorted(REGISTERED, key=lambda rewrite: _MODULES.index(rewrite.module))
