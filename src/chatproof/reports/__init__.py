"""Turns a `Run` into files and text, and keeps the output folder. How a reply was got is not known here.

Begin with `folder.OutputFolder`, whose `save` writes a run.

- One module for each format: `results_json`, `spreadsheet`, `junit`, `markdown`, `terminal`, `transcript`, `allure`.
- What the formats share: `overview` of a run, `wording` of a turn, `charts`, and `safe_text`, through which all that
  a bot said must pass.
- The output folder: `written_files`, `lock`, `earlier_runs`, `shards`, `full_disk`.
- Runs over time: `history`, `site_identity`, `trend`.
"""
