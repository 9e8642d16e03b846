# Pure fcc metals. Lattice, elastic and drag values hold at room temperature; a source may override any of them.
# Every value was model-transcribed from a third-party text copy, and not checked against the publisher's page.

sources:
  crc: >-
    CRC Handbook of Chemistry and Physics, 98th to 104th editions, as tabulated in D. N. Blaschke's PyDislocDyn
    (GitHub dblaschke-LANL/PyDislocDyn, pydislocdyn/metal_data.py, commit aa95755).
  crc-lattice: Derived as a/√2 from the lattice parameter a of `crc`, which stands in the note.
  isotropic: >-
    Polycrystal averages in the same PyDislocDyn file. It cites three works together: Hertzberg, Vinci and Hertzberg,
    Deformation and Fracture Mechanics of Engineering Materials, 5th ed. (Wiley, 2012); Kaye and Laby, Tables of
    Physical and Chemical Constants (web edition, 2004); and the CRC Handbook.
  copper-mobility: >-
    "An experimental study of the mobility of edge dislocations in pure copper single crystals", California Institute
    of Technology. Only the abstract was read, in copies that name no author or year.
  paradis: >-
    GitHub LLNL/ParaDiS, tests/Al.ctrl, commit f4fa5f3, which credits Table 3 of Olmsted, Hector, Curtin and Clifton,
    Modelling Simul. Mater. Sci. Eng. 13 (2005) 371, DOI 10.1088/0965-0393/13/3/007.
  modelib: >-
    GitHub giacomo-po/MoDELib2, tutorials/DislocationDynamics/MaterialsLibrary/Ni.txt, commit 1a18b4d, which names no
    source for it.

metals:
  Cu:
    names: [copper]
    shear_modulus: {value: 48.3 GPa, source: isotropic}
    poisson_ratio: {value: 0.343, source: isotropic}
    burgers_vector: {value: 0.2556 nm, source: crc-lattice, note: a = 0.36146 nm}
    melting_point: {value: 1357.77 K, source: crc}
    drag_coefficient:
      value: 2.1e-5 Pa s
      source: copper-mobility
      note: Derived from 16.3e6 dyn/cm² at 2000 cm/s and 296 K. The measured law is not quite linear, so this holds at 20 m/s.
  Al:
    names: [aluminium, aluminum]
    shear_modulus: {value: 26.1 GPa, source: isotropic}
    poisson_ratio: {value: 0.345, source: isotropic}
    burgers_vector: {value: 0.2863 nm, source: crc-lattice, note: a = 0.40496 nm}
    melting_point: {value: 933.47 K, source: crc}
    drag_coefficient:
      value: 2e-5 Pa s
      source: paradis
      note: A simulation input, derived as the inverse of a mobility of 5e4 /(Pa s).
  Ni:
    names: [nickel]
    shear_modulus: {value: 76.0 GPa, source: isotropic}
    poisson_ratio: {value: 0.312, source: isotropic}
    burgers_vector: {value: 0.2492 nm, source: crc-lattice, note: a = 0.35240 nm}
    melting_point: {value: 1728.15 K, source: crc}
    drag_coefficient:
      value: 1.5e-5 Pa s
      source: modelib
      note: A simulation input for edges, derived as 5.0e-8 Pa s/K at 300 K. For screws it is 1.92e-5 Pa s.
  Ag:
    names: [silver]
    shear_modulus: {value: 30.3 GPa, source: isotropic}
    poisson_ratio: {value: 0.367, source: isotropic}
    burgers_vector: {value: 0.2889 nm, source: crc-lattice, note: a = 0.40857 nm}
    melting_point: {value: 1234.93 K, source: crc}
    # No traceable drag coefficient: records take the stand-in of params.yaml, and are marked.
  Au:
    names: [gold]
    shear_modulus: {value: 27.0 GPa, source: isotropic}
    poisson_ratio: {value: 0.440, source: isotropic}
    burgers_vector: {value: 0.2884 nm, source: crc-lattice, note: a = 0.40782 nm}
    melting_point: {value: 1337.33 K, source: crc}
    # No traceable drag coefficient: records take the stand-in of params.yaml, and are marked.
