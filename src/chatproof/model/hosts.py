"""The hosts to which a reply may link."""

from chatproof.model.fields import Texts

Hosts = Texts
