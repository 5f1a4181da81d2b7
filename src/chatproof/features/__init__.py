"""Commands that stand on the core, each whole in its folder. The core imports none of them, nor does one another."""
