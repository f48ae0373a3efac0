"""Other programs to start from, written from the answers alone. Those must be all the tests."""

from ..synthesis.grids.examples import examples_in
from .program import Program
from .source import Role, Source, Variants

_SHORTEST_REPAINTING, _LONGEST_DRAFT = 110, 300
"""The longer a program, the likelier that a draft beats it."""
_LEAST_SHARE, _LARGEST_SHARE, _FADING_WORK = 0.7, 3, 10_000
"""The share falls as work goes by without a draft."""


class Drafts(Source):
    name, role, effort, needs_tree = "drafts", Role.START, 0, False

    def variants(self, program: Program) -> Variants:
        context, settings = self.context, self.context.settings
        if not (settings.enumerates and settings.knows_all_inputs and context.is_mine(1)):
            return
        if settings.has_no_input:
            text = context.tester.tests[0].expected.decode(errors="replace").removesuffix("\n")
            yield "Print the answer", f"print({text!a})".encode()
        if not (
            settings.kept and settings.version >= (3, 8) and (examples := examples_in(context.tester.tests))
        ):
            return
        from ..synthesis.grids import induction, pipelines  # NumPy is slow to import

        families = {"Start anew: cut, turn and repeat the grid": pipelines.drafts}
        if (len(program.text) or _LONGEST_DRAFT) > _SHORTEST_REPAINTING:
            families["Start anew: repaint cells by what lies around them"] = induction.drafts
        streams = {
            step: drafts(settings.kept[0], examples, context.work) for step, drafts in families.items()
        }
        spent = dict.fromkeys(streams, 0.0)
        while streams:
            step, before = min(streams, key=spent.__getitem__), context.work.done
            if (draft := next(streams[step], "")) == "":
                del streams[step]
            spent[step] += context.work.done - before
            size = len(context.best or b"") or _LONGEST_DRAFT
            odds = (size - _SHORTEST_REPAINTING) / (_LONGEST_DRAFT - _SHORTEST_REPAINTING)
            fading = 1 + sum(spent.values()) / _FADING_WORK
            self.share = max(_LEAST_SHARE, _LARGEST_SHARE * min(1, odds) / fading)
            yield (step, draft.encode()) if draft else None
