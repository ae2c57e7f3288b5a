; Inno Setup 6. build.py defines Version, Bundle and Icon.

[Setup]
; The identity by which Windows finds an earlier version to replace. Never change it.
AppId={{6E0B7C52-3F1D-4A8E-9B57-C41D2A90E6F3}
AppName=AutoOpt
AppVersion={#Version}
DefaultDirName={autopf}\AutoOpt
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=commandline dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
LicenseFile=..\..\LICENSE
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\autoopt-desktop.exe
OutputBaseFilename=AutoOpt-{#Version}-setup
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An older version's libraries must not linger among the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\AutoOpt"; Filename: "{app}\autoopt-desktop.exe"
Name: "{autoprograms}\AutoOpt command line"; Filename: "{cmd}"; Parameters: "/k set ""PATH={app};%PATH%"" && autoopt"; WorkingDir: "{userdocs}"
Name: "{autodesktop}\AutoOpt"; Filename: "{app}\autoopt-desktop.exe"; Tasks: desktopicon

[Run]
Filename: "{app}\autoopt-desktop.exe"; Description: "{cm:LaunchProgram,AutoOpt}"; Flags: nowait postinstall skipifsilent
