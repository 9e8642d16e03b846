format: 1
citation: "flowstress contributors (2027), dislocation dynamics of aluminium loaded along [001], computed with ExaDiS (LLNL/exadis, commit ce1e0acf)"
method: ddd
reader: exadis
material: Al
axis: "[001]"
shear_modulus: 27 GPa
poisson_ratio: 0.347
burgers_vector: 0.286 nm
drag_coefficient: 2e-05 Pa s
license: CC-BY-4.0
caveats:
  - One small, short run for each condition, with 24 lines in a periodic cell. The effects of cell size and force cut-off are unmeasured.
  - No cross-slip and no temperature. The protocol is in docs/data.md.
  - The set-up scales with the dislocation spacing, so these runs test the shape of the master curve and not the scaling symmetry.
  - The offset strain was chosen from the density.
