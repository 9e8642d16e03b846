format: 1
citation: >-
  Y. Qi, H. Zhang, X. Nie, Z. Hu, H. Zhu and X. Zeng, A high strength Al–Li alloy produced by laser powder bed fusion:
  Densification, microstructure, and mechanical properties, Additive Manufacturing 35 (2020) 101346
doi: 10.1016/j.addma.2020.101346
transcription: >-
  Model-transcribed from a third-party Markdown copy (GitHub shiyuasuka/KnowMat), and not checked against the
  publisher's page. Densities, grain sizes and b are from §3.3, strengths from §3.4. The volume is from a citation index.
method: experiment
material: Al-Li 2195
alloy_of: Al
specimen: polycrystal
temperature: room temperature
axial_strain_rate: 1.4 × 10^-3 s^-1
axial_plastic_strain: yield
density_kind: gnd
density_method: EBSD kernel average misorientation, 3 µm step
burgers_vector: 0.286 nm
caveats:
  - The rate is not printed. It is our arithmetic, from 1 mm/min over a gauge length of 12 mm.
  - The stress is a tensile yield strength with no stated offset. The gain in T6 comes from Al2CuLi plates, while the density falls.
  - Only geometrically necessary dislocations are counted, before the test and with no error bar. The count falls with the step, which is coarse here, so it cannot be compared with other papers'.
  - The paper gives no shear modulus or Taylor factor, so those of aluminium and of a random polycrystal are used.
