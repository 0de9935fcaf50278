@echo off
rem The albumen command on Windows: the app's own Electron runs the launcher, as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Albumen.exe" "%~dp0..\resources\app.asar\bin\albumen.mjs" %*
exit /b %errorlevel%
