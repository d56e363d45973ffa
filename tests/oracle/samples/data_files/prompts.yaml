desk:
  system: |
    You staff the desk in the {region} hall.
      Keep this indent.
  examples:
    - {role: user, content: "Say \"olá\"."}
    - role: assistant
      content: 'It''s olá.'
  user: >-
    A traveller
    asks: {question}
