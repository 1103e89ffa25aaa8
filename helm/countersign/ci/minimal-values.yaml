database:
  url: jdbc:postgresql://postgresql:5432/countersign
