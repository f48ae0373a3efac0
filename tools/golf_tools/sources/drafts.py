"""Other programs to start from, written from the answers alone. Those must be all the tests."""

from ..synthesis.grids.examples import Example, examples_in
from .program import Program
from .source import Context, Role, Source, Variants

_SHORTEST_REPAINTING, _LONGEST_DRAFT = 110, 300
"""The longer a program, the likelier that a draft beats it."""
_LARGEST_SHARE = 12
"""On most tasks, the search for rules gives up at once."""


def _may_draft(context: Context, worker: int) -> bool:
    return context.settings.enumerates and context.settings.knows_all_inputs and context.is_mine(worker)


def _grids(context: Context) -> list[Example]:
    is_function = context.settings.kept and context.settings.version >= (3, 8)
    return examples_in(context.tester.tests) if is_function else []


class Drafts(Source):
    name, role, share, effort, needs_tree = "drafts", Role.START, 1, 0, False

    def variants(self, program: Program) -> Variants:
        if not _may_draft(context := self.context, worker=0):
            return
        if context.settings.has_no_input:
            text = context.tester.tests[0].expected.decode(errors="replace").removesuffix("\n")
            yield "Print the answer", f"print({text!a})".encode()
        if examples := _grids(context):
            from ..synthesis.grids.pipelines import drafts  # NumPy is slow to import

            for draft in drafts(context.settings.kept[0], examples, context.work):
                yield ("Start anew: cut, turn and repeat the grid", draft.encode()) if draft else None


class Repaintings(Source):
    name, role, effort, needs_tree = "repaintings", Role.START, 0, False

    def variants(self, program: Program) -> Variants:
        context, size = self.context, min(len(program.text) or _LONGEST_DRAFT, _LONGEST_DRAFT)
        if size > _SHORTEST_REPAINTING and _may_draft(context, worker=1) and (examples := _grids(context)):
            from ..synthesis.grids.induction import drafts

            odds = (size - _SHORTEST_REPAINTING) / (_LONGEST_DRAFT - _SHORTEST_REPAINTING)
            self.share = max(1, _LARGEST_SHARE * odds)
            for draft in drafts(context.settings.kept[0], examples, context.work):
                yield (
                    ("Start anew: repaint cells by what lies around them", draft.encode()) if draft else None
                )
