"""An argsort that can be cancelled."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.kernels.memory import Buffer
from cython.cimports.pg_assoc.core.kernels.sorting import Sorter


@cy.final
@cy.cclass
class KeyOrder(Sorter):
    keys: cy.const[cy.longlong][::1]

    def of(self, keys: Any) -> Any:
        """The indexes by rising key. Equal keys keep their order."""
        self.keys = keys
        result = Buffer(self.meter, 4 * len(keys)).array(np.int32)
        order: cy.int[::1] = result
        for index in range(order.shape[0]):
            order[index] = index
        if order.shape[0]:
            with cy.nogil:
                self.sort(cy.address(order[0]), order.shape[0])
        return result

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        return self.keys[a] < self.keys[b]
