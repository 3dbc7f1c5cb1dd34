<?xml version="1.0" encoding="UTF-8"?>
<!-- shared-mime-info already knows glTF, OBJ and STL. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY mesh, point cloud or Gaussian splats</comment>
    <magic>
      <match type="string" offset="0" value="ply\n"/>
      <match type="string" offset="0" value="ply\r\n"/>
    </magic>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-sog">
    <comment>SOG Gaussian splats</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.sog"/>
  </mime-type>
  <mime-type type="model/x-spz">
    <comment>SPZ Gaussian splats</comment>
    <magic>
      <match type="string" offset="0" value="NGSP"/>
    </magic>
    <glob pattern="*.spz"/>
  </mime-type>
  <mime-type type="model/x-splat">
    <comment>Gaussian splats</comment>
    <glob pattern="*.splat"/>
  </mime-type>
  <mime-type type="model/x-ksplat">
    <comment>KSPLAT Gaussian splats</comment>
    <glob pattern="*.ksplat"/>
  </mime-type>
  <mime-type type="application/x-ies">
    <comment>IES luminaire</comment>
    <sub-class-of type="text/plain"/>
    <magic>
      <match type="string" offset="0" value="IESNA"/>
      <match type="string" offset="0" value="IES:LM-63"/>
    </magic>
    <glob pattern="*.ies"/>
  </mime-type>
</mime-info>
