#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { UserCache } from '../disk/user-cache';

// Compiling takes half of a short run, so V8's code is kept between runs. With Node's own `enableCompileCache` in its
// place, `check` of a small home takes 40% longer.

const filename = join(__dirname, 'main.js');
const source = readFileSync(filename);
const cache = new UserCache('code', 32);
// V8 keeps only the functions that have run, and each command runs others.
const command = process.argv.slice(2).find((argument) => /^[a-z]+$/.test(argument));
const key = JSON.stringify([process.versions.v8, process.arch, crc32(source), command]);

const cachedData = cache.read(key);
const script = new Script(source.toString(), { filename, cachedData });
if (!cachedData || script.cachedDataRejected) process.once('exit', () => cache.write(key, script.createCachedData()));
script.runInThisContext()(require, filename, __dirname);
