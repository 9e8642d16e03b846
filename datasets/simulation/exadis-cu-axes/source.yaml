format: 1
citation: "flowstress contributors (2027), dislocation dynamics of copper loaded along [011], [111] and [123], computed with ExaDiS (LLNL/exadis, commit ce1e0acf)"
method: ddd
reader: exadis
material: Cu
shear_modulus: 54.6 GPa
poisson_ratio: 0.324
burgers_vector: 0.255 nm
drag_coefficient: 1.56e-05 Pa s
license: CC-BY-4.0
caveats:
  - One small, short run for each condition, with 24 lines in a periodic cell. The effects of cell size and force cut-off are unmeasured.
  - No cross-slip and no temperature. The protocol is in docs/data.md.
  - The set-up scales with the dislocation spacing, so these runs test the shape of the master curve and not the scaling symmetry.
  - The offset strain was chosen from the density.
