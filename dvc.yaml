# Results are committed (`cache: false`), so any two commits compare with no remote. They `persist`, and are replaced
# whole, so a failed run leaves the last good ones. A test holds each list of code to what its stage imports.
stages:
  convert:
    desc: Sources as printed to SI resolved shear records.
    cmd: flowstress stage convert
    deps:
      - datasets
      - api/stages/convert.py
      - api/checking.py
      - api/project.py
      - api/writing.py
      - curation/check.py
      - curation/columns.py
      - curation/crystal.py
      - curation/density.py
      - curation/discovery.py
      - curation/entries.py
      - curation/files.py
      - curation/grid.py
      - curation/headers.py
      - curation/identity.py
      - curation/materials.py
      - curation/number_format.py
      - curation/numbers.py
      - curation/orientation.py
      - curation/plausibility.py
      - curation/quantities.py
      - curation/ranges.py
      - curation/records.py
      - curation/repeats.py
      - curation/runs.py
      - curation/simulation
      - curation/slips.py
      - curation/source.py
      - curation/spelling.py
      - curation/tables.py
      - curation/uncertainties.py
      - curation/unit_row.py
      - curation/units.py
      - curation/workbook.py
      - curation/yaml_file.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/limits.py
      - schemas/problems.py
      - schemas/record_file.py
      - schemas/record_schema.py
      - schemas/settings.py
    params:
      - convert
    outs:
      - results/records.csv: &committed {cache: false, persist: true}
      - results/sources.json: *committed

  validate:
    desc: pandera on each record, Great Expectations on the collection. Also writes results/data_docs.
    cmd: flowstress stage validate
    deps:
      - results/records.csv
      - results/sources.json
      - api/stages/validate.py
      - api/project.py
      - api/writing.py
      - analysis/training.py
      - curation/repeats.py
      - curation/spelling.py
      - schemas/data_docs.py
      - schemas/expectations.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/problems.py
      - schemas/record_file.py
      - schemas/record_schema.py
      - schemas/settings.py
    params:
      - convert.reference.alpha
      - convert.repeats
      - validate
    outs:
      - results/training.csv: *committed
    metrics:
      - results/validation.json: *committed

  fit_laws:
    cmd: flowstress stage fit_laws
    deps:
      - results/training.csv
      - api/stages/fit_laws.py
      - api/project.py
      - api/writing.py
      - analysis/features.py
      - analysis/law_fits.py
      - analysis/laws.py
      - analysis/least_squares.py
      - analysis/scores.py
      - analysis/training.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/record_file.py
      - schemas/settings.py
    params:
      - scope
      - bootstrap
    outs:
      - results/master_curve.csv: *committed
    metrics:
      - results/laws.json: *committed

  diagnose:
    cmd: flowstress stage diagnose
    deps:
      - results/training.csv
      - api/stages/diagnose.py
      - api/project.py
      - api/writing.py
      - analysis/diagnostics.py
      - analysis/features.py
      - analysis/hashing.py
      - analysis/splits.py
      - analysis/training.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/record_file.py
      - schemas/settings.py
    params:
      - scope
      - split.seed
      - split.test_share
      - split.max_outer_folds
      - split.fast_from
      - split.drag_from
      - split.min_train_rows
      - split.min_test_rows
    outs:
      - results/diagnostics.json: *committed

  train_scaling:
    cmd: flowstress stage train scaling
    deps:
      - results/training.csv
      - analysis/laws.py
      - analysis/least_squares.py
      - analysis/models/scaling.py
      - api/stages/train.py
      - api/project.py
      - api/writing.py
      - analysis/evaluation.py
      - analysis/families.py
      - analysis/features.py
      - analysis/hashing.py
      - analysis/parallel.py
      - analysis/scores.py
      - analysis/splits.py
      - analysis/training.py
      - analysis/models/search.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/record_file.py
      - schemas/settings.py
    params: [scope, split, bootstrap, evaluate]
    outs:
      - results/predictions/scaling.csv: *committed
      - results/predictions/scaling_literal.csv: *committed
    metrics:
      - results/scores/scaling.json: *committed
      - results/scores/scaling_literal.json: *committed

  train_kernel_ridge:
    cmd: flowstress stage train kernel_ridge
    deps:
      - results/training.csv
      - analysis/models/kernel_ridge.py
      - api/stages/train.py
      - api/project.py
      - api/writing.py
      - analysis/evaluation.py
      - analysis/families.py
      - analysis/features.py
      - analysis/hashing.py
      - analysis/parallel.py
      - analysis/scores.py
      - analysis/splits.py
      - analysis/training.py
      - analysis/models/search.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/record_file.py
      - schemas/settings.py
    params: [scope, split, bootstrap, evaluate, kernel_ridge]
    outs:
      - results/predictions/kernel_ridge.csv: *committed
      - results/predictions/kernel_ridge_invariant.csv: *committed
    metrics:
      - results/scores/kernel_ridge.json: *committed
      - results/scores/kernel_ridge_invariant.json: *committed

  train_tree:
    cmd: flowstress stage train tree
    deps:
      - results/training.csv
      - analysis/models/tree.py
      - api/stages/train.py
      - api/project.py
      - api/writing.py
      - analysis/evaluation.py
      - analysis/families.py
      - analysis/features.py
      - analysis/hashing.py
      - analysis/parallel.py
      - analysis/scores.py
      - analysis/splits.py
      - analysis/training.py
      - analysis/models/search.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/record_file.py
      - schemas/settings.py
    params: [scope, split, bootstrap, evaluate, tree]
    outs:
      - results/predictions/tree.csv: *committed
      - results/predictions/tree_invariant.csv: *committed
    metrics:
      - results/scores/tree.json: *committed
      - results/scores/tree_invariant.json: *committed

  train_perceptron:
    cmd: flowstress stage train perceptron
    deps:
      - results/training.csv
      - analysis/models/perceptron.py
      - analysis/models/net_stack.py
      - api/stages/train.py
      - api/project.py
      - api/writing.py
      - analysis/evaluation.py
      - analysis/families.py
      - analysis/features.py
      - analysis/hashing.py
      - analysis/parallel.py
      - analysis/scores.py
      - analysis/splits.py
      - analysis/training.py
      - analysis/models/search.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/record_file.py
      - schemas/settings.py
    params: [scope, split, bootstrap, evaluate, perceptron]
    outs:
      - results/predictions/perceptron.csv: *committed
      - results/predictions/perceptron_invariant.csv: *committed
    metrics:
      - results/scores/perceptron.json: *committed
      - results/scores/perceptron_invariant.json: *committed

  train_predictor:
    cmd: flowstress stage train predictor
    deps:
      - results/training.csv
      - analysis/laws.py
      - analysis/least_squares.py
      - analysis/models/scaling.py
      - analysis/models/default.py
      - analysis/predictor.py
      - api/stages/train.py
      - api/project.py
      - api/writing.py
      - analysis/evaluation.py
      - analysis/families.py
      - analysis/features.py
      - analysis/hashing.py
      - analysis/parallel.py
      - analysis/scores.py
      - analysis/splits.py
      - analysis/training.py
      - analysis/models/search.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/record_file.py
      - schemas/settings.py
    params: [scope, split, bootstrap, evaluate, predictor]
    outs:
      - results/predictions/predictor.csv: *committed
      - results/predictions/blend.csv: *committed
      - results/predictor.json: *committed
    metrics:
      - results/scores/predictor.json: *committed
      - results/scores/blend.json: *committed

  report:
    desc: The page, and each figure as SVG and PNG in results/figures. One of those stands for all among the outputs.
    cmd: flowstress stage report
    deps:
      - datasets/materials.yaml
      - results/records.csv
      - results/sources.json
      - results/validation.json
      - results/laws.json
      - results/diagnostics.json
      - results/scores
      - results/predictions
      - api/stages/report.py
      - api/project.py
      - api/writing.py
      - analysis/report/axes.py
      - analysis/report/catalogue.py
      - analysis/report/diagnostics.html
      - analysis/report/figures.py
      - analysis/report/gaps.py
      - analysis/report/laws.html
      - analysis/report/looks.py
      - analysis/report/master_curve.py
      - analysis/report/models.html
      - analysis/report/page.css
      - analysis/report/page.html
      - analysis/report/page.js
      - analysis/report/page.py
      - analysis/report/panel.py
      - analysis/report/paper.py
      - analysis/report/parts.html
      - analysis/report/record_figures.py
      - analysis/report/rendering.py
      - analysis/report/results.py
      - analysis/report/score_figures.py
      - analysis/report/sources.html
      - analysis/report/specification.py
      - analysis/report/split_figures.py
      - analysis/report/titles.py
      - analysis/families.py
      - analysis/features.py
      - analysis/hashing.py
      - analysis/laws.py
      - analysis/splits.py
      - analysis/training.py
      - curation/files.py
      - curation/materials.py
      - curation/numbers.py
      - curation/quantities.py
      - curation/spelling.py
      - curation/units.py
      - curation/yaml_file.py
      - schemas/fields.py
      - schemas/invariants.py
      - schemas/limits.py
      - schemas/record_file.py
      - schemas/settings.py
      - schemas/wording.py
    params: [scope, bootstrap.level, evaluate.select_on, predictor.level, report]
    outs:
      - results/master_curve.svg: *committed
      - results/report.html: &ignored_by_git {cache: false, persist: true}
      - results/figures/master_curve.svg: *ignored_by_git

plots:
  - master curve:
      template: scatter
      x: log10_scaled_rate
      y: {results/master_curve.csv: log10_scaled_stress}
      x_label: log10 Γ̇
      y_label: log10 T
  - predicted against observed:
      template: scatter
      x: observed
      y:
        results/predictions/predictor.csv: predicted
        results/predictions/scaling_literal.csv: predicted
        results/predictions/kernel_ridge.csv: predicted
      x_label: observed log10(τ/Pa)
      y_label: predicted log10(τ/Pa)
