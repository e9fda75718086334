// Gradle only packages the app. scripts/build-android first builds the libraries in src/main/jniLibs.
plugins {
    id("com.android.application")
}

val cargoToml: String = rootProject.file("../Cargo.toml").readText()
val picnicVersion: List<String> =
    cargoToml.substringAfter("\nversion = \"").substringBefore('"').split(".")
val keystore: String? = System.getenv("PICNIC_KEYSTORE")

android {
    namespace = "org.picnic.bears"
    compileSdk = 36
    ndkVersion = providers.gradleProperty("picnic.ndk").get()

    defaultConfig {
        applicationId = "org.picnic.bears"
        // cpal plays through AAudio, which came with API 26.
        minSdk = 26
        targetSdk = 36
        versionName = picnicVersion.joinToString(".")
        versionCode = picnicVersion.fold(0) { code, part -> code * 100 + part.toInt() }
    }

    compileOptions {
        sourceCompatibility = JavaVersion.VERSION_17
        targetCompatibility = JavaVersion.VERSION_17
    }

    signingConfigs {
        if (keystore != null) {
            create("release") {
                storeFile = file(keystore)
                storePassword = System.getenv("PICNIC_KEYSTORE_PASSWORD")
                keyAlias = "picnic"
                keyPassword = storePassword
            }
        }
    }

    buildTypes {
        release {
            // Each machine has its own debug key, so scripts/release-android refuses it.
            signingConfig = signingConfigs.getByName(if (keystore == null) "debug" else "release")
        }
        // src/designer adds the INTERNET permission.
        create("designer") {
            initWith(getByName("release"))
            applicationIdSuffix = ".designer"
        }
    }
}
