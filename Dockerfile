# The shared server. See docs/server.md.
FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# No install scripts: the server needs neither Electron nor the keychain addon.
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build -- main workers
# The model's runtime comes with a binary for every system.
RUN find node_modules/onnxruntime-node/bin -mindepth 3 -maxdepth 3 ! -path "*/linux/$(node -p process.arch)" -exec rm -r {} +

FROM node:24-slim
WORKDIR /app
# Libraries are bundled, apart from that addon.
COPY --from=build /app/package.json /app/LICENSE /app/NOTICE.md ./
COPY --from=build /app/dist dist
COPY --from=build /app/node_modules/onnxruntime-node node_modules/onnxruntime-node
RUN ln -s /app/dist/main/frame-mcp.cjs /usr/local/bin/frame-mcp && install -d -o node -g node -m 700 /data
USER node
ENV FRAME_HOME=/data
VOLUME /data
EXPOSE 8787
HEALTHCHECK --interval=10s --start-period=5m CMD ["node", "-e", "fetch('http://127.0.0.1:8787/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["frame-mcp"]
CMD ["serve", "--host", "0.0.0.0"]
