<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="name" translatable="false">Picnic</string>
    <color name="sky">#BEE6F4</color>

    <style name="Sky" parent="@android:style/Theme.Material.Light.NoActionBar.Fullscreen">
        <item name="android:colorBackground">@color/sky</item>
        <item name="android:windowBackground">@color/sky</item>
    </style>

    <style name="Picnic" parent="Sky" />
</resources>
