// typst compile typst.typ
#set page(width: 9cm, height: 14cm, margin: 1cm)
#set par(justify: true)
= Centroids
The mean place in a plate is
$ X = (integral.double_D x dif A) / (integral.double_D dif A) $
and the nearest of the points is
$ j = op("arg min", limits: #true)_(k in K) d(k) $
Some areas are listed in a table that has no rules at all, as books have them.
#align(center, table(columns: 2, stroke: none, column-gutter: 1em, [Length], [Area], $2 r$, $pi r^2$, $4 s$, $s^2$))
The last identity is so wide that it leaves its number hardly any room:
#grid(columns: (1fr, auto), column-gutter: 0.5em, align(right, $(p - q)^3 = p^3 - 3 p^2 q + 3 p q^2 - q^3$), [(7)])
and with it these notes come to an end, on a line that is full.
