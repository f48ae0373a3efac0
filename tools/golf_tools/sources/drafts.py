"""Other programs to start from, written from the answers alone. Those must be all the tests."""

from ..synthesis.grids.examples import examples_in
from .program import Program
from .source import Role, Source, Variants

_SHARE, _LEAST_SHARE, _MOST_SECONDS = 0.25, 0.08, 30
_SHORTEST_REPAINTING, _LONGEST_DRAFT = 110, 300
"""The longer a program, the likelier that a draft beats it."""


class Drafts(Source):
    name, role, share = "drafts", Role.START, 2
    needs_tree = False

    def variants(self, program: Program) -> Variants:
        context, wishes = self.context, self.context.wishes
        if not (wishes.enumerates and wishes.knows_all_inputs and context.is_mine(1)):
            return
        if wishes.has_no_input:
            text = context.tester.others[0].expected.decode(errors="replace").removesuffix("\n")
            yield "Print the answer", f"print({text!a})".encode()
            from ..synthesis import sequences  # NumPy is slow to import

            # No deadline of its own, which would pass while the scheduler serves the other sources.
            for draft in sequences.drafts(text, wishes.version, context.deadline):
                yield ("Start anew from the numbers in the answer", draft.encode()) if draft else None
        if wishes.kept and wishes.version >= (3, 8) and (examples := examples_in(context.tester.others)):
            from ..synthesis.grids import induction, pipelines  # NumPy is slow to import

            excess = (len(program.text) or _LONGEST_DRAFT) - _SHORTEST_REPAINTING
            share = _SHARE * min(1, excess / (_LONGEST_DRAFT - _SHORTEST_REPAINTING))
            deadline = context.deadline.share(max(share, _LEAST_SHARE)).within(_MOST_SECONDS)
            for text in list(pipelines.drafts(wishes.kept[0], examples, deadline.share(0.3).within(4))):
                yield "Start anew: cut, turn and repeat the grid", text.encode()
            for text in list(induction.drafts(wishes.kept[0], examples, deadline)) if excess > 0 else ():
                yield "Start anew: repaint cells by what lies around them", text.encode()
