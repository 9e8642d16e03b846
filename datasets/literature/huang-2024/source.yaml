format: 1
citation: >-
  J. Huang, W. Li, T. Yang, T.-H. Chou, R. Zhou, B. Liu, J. C. Huang and Y. Liu, An additively manufactured
  precipitation hardening medium entropy alloy with excellent strength-ductility synergy over a wide temperature range,
  Journal of Materials Science & Technology 197 (2024) 247-264
doi: 10.1016/j.jmst.2024.02.077
transcription: >-
  Model-transcribed from a poor third-party OCR copy, and not checked against the publisher's page. Strengths are from
  Table 1 and §3.2, the rest from §4.2. The copy has lost the unit of the rate, taken as s^-1, and the temperature
  column of Table 1; §3.2 puts both strengths at 298 K.
method: experiment
material: Co42Cr20Ni30Ti4Al4
specimen: polycrystal
temperature: 298 K
axial_strain_rate: 1 × 10^-3 s^-1
axial_plastic_strain: yield
density_kind: gnd
density_method: EBSD kernel average misorientation, 0.2 µm step
shear_modulus: 88.7 GPa
poisson_ratio: 0.314
taylor_factor: 3.06
caveats:
  - The stress is a tensile yield strength with no stated offset. The authors put only 242.0 and 225.4 MPa of it down to dislocations.
  - Annealing adds 28.3 % of L1₂ precipitate and refines the grains, so the strength rises while the density falls.
  - Only geometrically necessary dislocations are counted, before the test and with no error bar. The count depends on the scan step.
  - The shear modulus is that of equiatomic CoCrNi.
  - The discussion gives the as-built grain size a second time, as 9.6 µm.
  - The tests at 77, 773 and 873 K are left out, since they have no density of their own.
