<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="name" translatable="false">Picnic Designer</string>
</resources>
