<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android">

    <!-- For pairing with the studio. Gradle merges this only into the designer build. -->
    <uses-permission android:name="android.permission.INTERNET" />
</manifest>
