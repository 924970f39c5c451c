<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <!-- A scan inside cuSPARSE's sparse product reads unset scratch, as it does in NVIDIA's own sample. -->
  <record>
    <kind>Initcheck</kind>
    <where><func>.*DeviceScanKernel.*</func></where>
    <hostStack>
      <frame><module>.*libcuda.*</module></frame>
      <frame><module>.*libcusparse.*</module></frame>
    </hostStack>
  </record>
</ComputeSanitizerOutput>
