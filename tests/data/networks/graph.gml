Creator "a fixture"
graph [
  # a comment
  node [ id 0 label "Ann" graphics [ x 1.5 fill "#FF0000" ] ]
  node [ id 1 label "B&#111;b" ]
  node [ id 2 label "Cy" ]
  node [ id 3 label "Di" ]
  node [ id 4 label "Eve" ]
  edge [ source 0 target 1 value 3 ]
  edge [ source 2 target 0 value 2.0 ]
  edge [ source 1 target 2 ]
  edge [ source 2 target 3 value 1 ]
]
