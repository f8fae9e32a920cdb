import numpy as np

from metaframe.arrays import Array
from metaframe.components import Move, Step, component


@component("sweep")
class Sweep(Move):
    """Tries every gene of the pool in one place of the panel, and in the next place a generation later.

    Where the size may vary, the panel ends at that place, so with `keep = "always"` this is forward selection.
    """

    traits = frozenset({"positions"})

    def propose(self, genomes: Array, step: Step) -> Array:
        space = step.space
        slots, required = space.most - space.kept, space.least - space.kept
        turn = (step.generation - 1) % slots
        # The places that every panel has go from last to first, as a start from the top has its weakest genes last.
        place = required - 1 - turn if turn < required else turn

        low, high = step.representation.bounds(space)
        genes = np.arange(low[place], high[place] + 1).repeat(len(genomes))
        children = np.tile(genomes, (len(genes) // len(genomes), 1))
        # A gene that the genome holds already changes places, which leaves the repair nothing to draw at random.
        rows, places = np.nonzero(children[:, :slots] == genes[:, None])
        children[rows, places] = children[rows, place]
        children[:, place] = genes
        children[:, slots:] = max(place + 1, required)
        return children
