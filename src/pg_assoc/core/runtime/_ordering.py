"""An argsort that can be cancelled."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import Buffer
from cython.cimports.pg_assoc.core.runtime._sorting import Sorter


@cy.final
@cy.cclass
class KeyOrder(Sorter):
    keys: cy.const[cy.longlong][:, ::1]

    def of(self, keys: Any) -> Any:
        """The rows by rising keys, the first column first. Equal rows keep their order."""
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
        for column in range(self.keys.shape[1]):
            if self.keys[a, column] != self.keys[b, column]:
                return self.keys[a, column] < self.keys[b, column]
        return False
