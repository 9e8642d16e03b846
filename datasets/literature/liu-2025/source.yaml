format: 1
citation: >-
  W. Liu, S. Shen, J. Meng, J. Xiao, H. Li, H. Du, Q. Yin and C. Tan, Mechanical field assisted additive manufacturing
  of ultrahigh strength aluminum alloy, International Journal of Extreme Manufacturing 7 (2025) 045008
doi: 10.1088/2631-7990/adbb95
transcription: >-
  Model-transcribed from a third-party Markdown copy (GitHub shiyuasuka/KnowMat), and not checked against the
  publisher's page. Densities are from §4.1, strengths from Table 1, constants from Table 2.
method: experiment
material: Al-4.7Mg-1.3Sc-0.6Zr-0.8Mn-0.01Si
alloy_of: Al
specimen: polycrystal
axial_strain_rate: quasi-static
axial_plastic_strain: yield
density_kind: gnd
density_method: EBSD
shear_modulus: 25.4 GPa
burgers_vector: 0.248 nm
poisson_ratio: 0.27
taylor_factor: 3.06
caveats:
  - The stress is a tensile yield strength, and includes solute, grain-boundary and precipitate strengthening (about 241 MPa of the last in HAM-HT).
  - Yielding is discontinuous, and the paper does not say whether it reports the upper or the lower yield point.
  - No temperature and no strain rate is stated. The crosshead moved at 1 mm/min, and the extensometer spans 6 mm.
  - The paper's b = 0.248 nm is far from aluminium's 0.286 nm. It is kept, since the paper's own dislocation term follows from it.
  - Only geometrically necessary dislocations are counted, before the test and with no error bar, at a step of either 0.3 or 0.06 µm. In HAM-HT the density varies with depth.
  - The condition HAM (451 ± 4 MPa) is left out, since it has no density.
