<staff>
  <person listed="yes" team="sales" site="Porto">Ana</person>
  <person listed="yes" team="R&amp;D" site="L'Aquila">Bruno</person>
  <person listed="no" team="board" site="Porto">unlisted</person>
</staff>
