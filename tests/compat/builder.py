"""Install and bundle a widget's folder into a cache outside the checkout.

A JavaScript widget has package.json, main.js or main.jsx, and routes.py if it has a protocol of its own. Its head.html
and mount.html, if it has them, go into common/page.html.
A Python widget has requirements.txt, app.py and command, a shell line that gets $PORT and $BOT_URL.
The files in common/ are copied beside either.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "chatproof-compat"
COMMON = Path(__file__).parent / "common"
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "SCARF_ANALYTICS": "false", "npm_config_update_notifier": "false"}
ESBUILD_OPTIONS = [
    "--bundle",
    "--minify",
    "--format=esm",
    "--jsx=automatic",
    "--define:global=globalThis",
    "--outdir=dist",
    *(f"--loader:.{suffix}=dataurl" for suffix in ("svg", "png", "woff", "woff2", "ttf", "eot")),
]


def is_python(folder):
    return (folder / "command").exists()


def build(folder):
    """Return the built copy. Only a change to the dependencies costs a new install."""
    target = CACHE / folder.name
    manifest = folder / ("requirements.txt" if is_python(folder) else "package.json")
    sources = sorted(path for path in (*COMMON.iterdir(), *folder.iterdir()) if path.is_file())
    once(target / "install.done", digest([manifest], sys.version), lambda: install(manifest, target))
    once(target / "sources.done", digest(sources, *ESBUILD_OPTIONS), lambda: assemble(folder, sources, target))
    return target


def digest(files, *settings):
    return hashlib.sha256(repr([settings, *((file.name, file.read_bytes()) for file in files)]).encode()).hexdigest()


def once(stamp, version, work):
    if not stamp.exists() or stamp.read_text() != version:
        stamp.unlink(missing_ok=True)  # work that breaks off must not pass for the earlier version
        work()
        stamp.write_text(version)


def install(manifest, target):
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    shutil.copyfile(manifest, target / manifest.name)
    if is_python(manifest.parent):
        run(target, sys.executable, "-m", "venv", "venv")
        run(target, target / "venv/bin/pip", "install", "--quiet", "--no-compile", "--requirement", manifest.name)
    else:
        assert shutil.which("npm"), "the JavaScript widgets need Node.js 20 or later, with npm"
        run(target, "npm", "install", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund")


def assemble(folder, sources, target):
    for source in sources:
        shutil.copyfile(source, target / source.name)
    if not is_python(folder):
        shutil.rmtree(target / "dist", ignore_errors=True)
        run(target, target / "node_modules/.bin/esbuild", next(folder.glob("main.js*")).name, *ESBUILD_OPTIONS)
        (target / "dist/index.html").write_text(page_for(folder), encoding="utf-8")


def page_for(folder):
    files = {slot: folder / f"{slot}.html" for slot in ("head", "mount")}
    parts = {slot: file.read_text(encoding="utf-8") if file.exists() else "" for slot, file in files.items()}
    return Template((COMMON / "page.html").read_text(encoding="utf-8")).substitute(parts)


def run(target, *command):
    done = subprocess.run(command, cwd=target, env=os.environ | NO_TELEMETRY, capture_output=True, text=True)
    assert done.returncode == 0, f"{Path(command[0]).name} failed in {target}:\n{done.stderr[-2000:]}"
