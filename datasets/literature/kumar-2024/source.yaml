format: 1
citation: >-
  H. Kumar, M. Tiwari, R. Manna and D. Khan, A modified Johnson-Cook model to determine plastic flow behavior of
  Fe-30Mn-9Al-0.8 C low-density steel during warm multiaxial forging, Materials Today Communications (2024) 108270
doi: 10.1016/j.mtcomm.2024.108270
transcription: >-
  Model-transcribed from a third-party Markdown copy, and not checked against the publisher's page. Densities are from
  Table 1, strengths from Table 2, grain sizes from §5.2, constants from §3, §5.1 and Table 4. Journal, year and DOI
  are from a citation index.
method: experiment
material: Fe-30Mn-9Al-0.8C
specimen: polycrystal
temperature: room temperature
axial_strain_rate: 1 × 10^-3 s^-1
axial_plastic_strain: yield
density_method: XRD, Williamson-Hall
shear_modulus: 61 GPa
burgers_vector: 0.259 nm
poisson_ratio: 0.3
taylor_factor: 3.0
caveats:
  - The stress is a tensile yield strength with no stated offset, and includes solute and grain-boundary strengthening.
  - The density is that of the forged state before the test, and has no error bar.
  - Grains get finer as the density rises, so their effects cannot be told apart.
  - For MAF-3 the text (§5.3) has 7.8 × 10^15 m^-2 and 1279 MPa. The tables are used, since the paper's own sums agree with them.
  - For MAF-1 the paper's Eq. 1 on its printed inputs gives 5.17 × 10^15 m^-2 (our arithmetic), 7 % under the printed density.
  - The strains in the notes are those of forging at 250 °C, not of the tensile test.
