"""The probes of a recorded run, as they are today."""

from chatproof.loading.config import Suite
from chatproof.loading.discovery import PROBES_FOR_ANY_SITE, bundled_suite
from chatproof.loading.probes import load_probes
from chatproof.model.run import Run
from chatproof.probe import Probe


def probes_of(run: Run, suite: Suite) -> list[Probe]:
    """Returns today's probes. Those of files that the run named come last, and so replace others with their ids."""
    named = [path for name in run.selection.paths if (path := suite.root / name).exists()]
    named = [path for path in named if not path.resolve().is_relative_to(suite.test_dir)]
    own = load_probes([suite.probe_dir], suite.root) if suite.probe_dir.is_dir() else []
    own = own or load_probes([bundled_suite() / name for name in PROBES_FOR_ANY_SITE], suite.root)
    return list({probe.id: probe for probe in [*own, *load_probes(named, suite.root)]}.values())
