"""What PyInstaller cannot see by reading imports."""

from venus._export import engine

hiddenimports, datas = engine.modules(), engine.data_files()
