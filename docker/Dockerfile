FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/readworthy \
    && /opt/readworthy/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 readworthy && install --directory --owner readworthy --mode 700 /data
COPY --from=build /opt/readworthy /opt/readworthy
ENV PATH=/opt/readworthy/bin:$PATH READWORTHY_HOME=/data
USER readworthy
VOLUME /data
EXPOSE 8377
CMD ["readworthy", "serve", "--host", "0.0.0.0"]
