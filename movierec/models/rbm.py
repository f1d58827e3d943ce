"""The RBM with two visible layers: a person's own row, and their neighbours' row.

After Abdollahi and Nasraoui (2016), with centred units. Training runs these same methods on
TensorFlow variables, passing that module as `xp`.
"""

from typing import Any

import numpy as np
from msgspec import Struct

from movierec.arrays import Array


class Rbm(Struct, frozen=True):
    own_weights: Array  # core films × hidden units
    own_bias: Array
    own_centre: Array
    peer_weights: Array
    peer_bias: Array
    peer_centre: Array
    hidden_bias: Array

    def hidden(self, own: Any, peers: Any, xp: Any = np) -> Any:
        """Each hidden unit's probability of being on, less its centre of one half."""
        drive = (own - self.own_centre) @ self.own_weights + self.hidden_bias
        return xp.tanh((drive + (peers - self.peer_centre) @ self.peer_weights) / 2) / 2

    def own_logits(self, hidden: Any, xp: Any = np) -> Any:
        return hidden @ xp.transpose(self.own_weights) + self.own_bias

    def peer_logits(self, hidden: Any, xp: Any = np) -> Any:
        return hidden @ xp.transpose(self.peer_weights) + self.peer_bias
