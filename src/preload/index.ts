import { contextBridge, ipcRenderer } from 'electron';
import { CALL_CHANNEL, CHANGE_CHANNEL, GO_CHANNEL } from '../shared/ipc/channels.ts';
import type { WindowBridge } from '../shared/ipc/contract.ts';

const bridge: WindowBridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  onChange: (listener) => {
    ipcRenderer.on(CHANGE_CHANNEL, (_event, topics) => listener(topics));
  },
  onGo: (listener) => {
    ipcRenderer.on(GO_CHANNEL, (_event, destination) => listener(destination));
  },
};

contextBridge.exposeInMainWorld('albumen', bridge);
