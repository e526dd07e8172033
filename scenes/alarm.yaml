# An alarm that rings higher and higher, then stops with one last chime.
objects:
  - name: Alarm
    components:
      - { type: audio_source, clip: chime, volume: 0.6, loop: true, autoplay: true }
      - { type: script, script: alarm, params: { seconds: 2 } }
