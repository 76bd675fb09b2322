<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc.dtd">
<topology>
  <object type="Machine" os_index="0" cpuset="0x3" complete_cpuset="0x3" online_cpuset="0x3" allowed_cpuset="0x3" nodeset="0x3" complete_nodeset="0x3" allowed_nodeset="0x3">
    <distances nbobjs="2" relative_depth="1" latency_base="1">
      <latency value="10"/>
      <latency value="28"/>
      <latency value="28"/>
      <latency value="10"/>
    </distances>
    <object type="NUMANode" os_index="0" cpuset="0x1" complete_cpuset="0x1" online_cpuset="0x1" allowed_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" allowed_nodeset="0x1">
      <object type="Socket" os_index="0" cpuset="0x1" complete_cpuset="0x1" online_cpuset="0x1" allowed_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" allowed_nodeset="0x1">
        <object type="PU" os_index="0" cpuset="0x1" complete_cpuset="0x1" online_cpuset="0x1" allowed_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" allowed_nodeset="0x1"/>
        <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[01-01]">
          <object type="PCIDev" pci_busid="0000:01:00.0" pci_type="0302 [1d94:0000] [0000:0000] 00"/>
        </object>
      </object>
    </object>
    <object type="NUMANode" os_index="1" cpuset="0x2" complete_cpuset="0x2" online_cpuset="0x2" allowed_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" allowed_nodeset="0x2">
      <object type="Socket" os_index="1" cpuset="0x2" complete_cpuset="0x2" online_cpuset="0x2" allowed_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" allowed_nodeset="0x2">
        <object type="PU" os_index="1" cpuset="0x2" complete_cpuset="0x2" online_cpuset="0x2" allowed_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" allowed_nodeset="0x2"/>
        <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[00-00]">
          <object type="PCIDev" pci_busid="0000:00:00.0" pci_type="0302 [1d94:0000] [0000:0000] 00"/>
        </object>
      </object>
    </object>
  </object>
</topology>
